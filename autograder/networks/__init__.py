"""What the kinds that train or inspect a PyTorch model share."""
