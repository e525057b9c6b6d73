"""Every published figure, beside its baseline."""
