# Usage: Rscript gibbs.R DATA.csv OUTPUT. Prints the best of three times for 5 chains of
# 1,000 + 20,000 draws, and writes the draws of the free parameters (σ last) to OUTPUT.
suppressMessages(library(MCMCpack))
arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[1], stringsAsFactors = TRUE)
options(contrasts = c("contr.sum", "contr.poly"))

# Flat priors on the coefficients. Its prior on σ² must be proper, so it is the default vague one.
run <- function() lapply(1:5, function(chain) {
  MCMCregress(seconds ~ condition * state, data, burnin = 1000, mcmc = 20000, seed = chain)
})
seconds <- min(replicate(3, system.time(run())[["elapsed"]]))

draws <- do.call(rbind, run())
draws[, "sigma2"] <- sqrt(draws[, "sigma2"])
writeBin(as.vector(draws), arguments[2])
cat(seconds)
