"""Whether a fit can be believed: its residuals, the influence of its priors, and the verdict."""
