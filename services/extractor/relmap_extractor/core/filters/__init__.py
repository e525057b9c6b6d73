"""Which candidates are true relations: the filters, and their training."""
