"""An owner's own catalogue: any items, under their ids, with interactions and images."""
