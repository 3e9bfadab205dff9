# The peer of ipf.py. Arguments: a file of counts, their shape, repeats, bootstrap tables, eps.
# Prints the least seconds that the job took, and the table's G².
args <- commandArgs(trailingOnly = TRUE)
shape <- as.integer(strsplit(args[2], ",")[[1]])
counts <- array(readBin(args[1], "double", prod(shape)), shape)
repeats <- as.integer(args[3])
tables <- as.integer(args[4])
eps <- as.numeric(args[5])
options(warn = -1)  # loglin cannot converge on a bootstrap table that has no finite estimate
pairs <- combn(length(shape), 2, simplify = FALSE)

fit <- function(x) loglin(x, pairs, eps = eps, iter = 1000, fit = TRUE, print = FALSE)
job <- function() {
  result <- fit(counts)
  if (tables > 0) {
    drawn <- rmultinom(tables, sum(counts), result$fit)
    mean(vapply(seq_len(tables), function(i) fit(array(drawn[, i], shape))$lrt, 0) >= result$lrt)
  }
}
seconds <- replicate(3, {
  start <- Sys.time()
  for (i in seq_len(repeats)) job()
  as.numeric(Sys.time() - start, units = "secs") / repeats
})
cat(min(seconds), format(fit(counts)$lrt, digits = 15), "\n")
