"""The study of Wang et al. 2012, on any corpus: does filtering the candidates help to cluster them?"""
