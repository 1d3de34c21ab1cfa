"""An nn.Module, judged by its outputs under weights that the grader sets."""
