"""The paper's method: All Pairs Similarity Search, then Markov clustering."""
