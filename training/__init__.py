"""Scripts that make the name corrector's weights."""
