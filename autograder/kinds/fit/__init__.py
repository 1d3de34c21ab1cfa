"""Training by any means, judged by the model that comes out."""
