"""Tables of counts: log-linear fits, their posteriors, and odds ratios."""
