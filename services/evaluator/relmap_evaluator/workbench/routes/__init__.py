"""The pages and their forms. Only a POST changes anything."""
