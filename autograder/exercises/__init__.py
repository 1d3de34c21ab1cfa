"""What the kinds of exercise share on the author's side. `autograder.authoring` exports the public names."""
