"""The pages of experimenters and admins."""
