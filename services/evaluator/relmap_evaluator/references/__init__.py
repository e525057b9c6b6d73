"""Reference clusters, built by the bootstrapping of section 4.1 of the paper."""
