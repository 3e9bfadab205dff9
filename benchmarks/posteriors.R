# The peers of posteriors.py. Arguments: the peer, a CSV file, a file for the draws, a formula.
# Prints the seconds of processor time for 4 chains of 500 + 5,000 draws, set-up included.
suppressMessages({ library(rjags); library(MCMCpack) })
args <- commandArgs(trailingOnly = TRUE)
data <- read.csv(args[2])
options(contrasts = c("contr.sum", "contr.poly"))

jags <- function(code, data, start = list()) {
  starts <- lapply(1:4, function(i) c(start, .RNG.name = "base::Mersenne-Twister", .RNG.seed = i))
  model <- jags.model(textConnection(code), data, starts, 4, n.adapt = 0, quiet = TRUE)
  adapt(model, 500, end.adaptation = TRUE, progress.bar = "none")
  coda.samples(model, "m", 5000, progress.bar = "none")
}

# The usual way to give each person a level and effects of their own, centred for good mixing.
people <- function() jags("model {
    for (r in 1:length(y)) { y[r] ~ dnorm(own[id[r], cell[r]], 1 / sigma^2) }
    for (i in 1:length(group)) { own[i, 1:w] ~ dmnorm(m[group[i], ], precision) }
    for (g in 1:max(group)) { m[g, 1:w] ~ dmnorm(zero, 1e-6 * unit) }
    precision ~ dwish(unit, w + 1)
    sigma ~ dunif(0, 100)
  }", with(data, list(
    y = y, id = id, cell = cell, group = as.vector(tapply(group, id, max)), w = max(cell),
    zero = numeric(max(cell)), unit = diag(max(cell))
  )))

counts <- function() {
  load.module("glm", quiet = TRUE)
  x <- model.matrix(as.formula(args[4]), data)
  jags("model {
      for (i in 1:length(n)) { n[i] ~ dpois(exp(inprod(x[i, ], m))) }
      for (j in 1:k) { m[j] ~ dnorm(0, 1e-6) }
    }", list(n = data$n, x = x, k = ncol(x)), list(m = unname(coef(glm(data$n ~ x - 1, poisson)))))
}

# The step length that is best for a random walk in this many dimensions.
poisson_walk <- function() lapply(1:4, function(i) MCMCpoisson(
  as.formula(args[4]), data, 500, 5000, seed = i,
  tune = 2.38 / sqrt(ncol(model.matrix(as.formula(args[4]), data)))
))

seconds <- system.time(chains <- get(args[1])())[["user.self"]]
writeBin(as.vector(do.call(rbind, chains)), args[3])
cat(seconds)
