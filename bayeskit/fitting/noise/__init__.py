"""How likely the data are, given what the model predicts."""
