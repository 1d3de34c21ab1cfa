"""The judge: from an exercise's frozen check and the runner's observations to a finding."""
