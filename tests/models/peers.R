# Writes peers.json, the other programs' figures: `Rscript peers.R`, run from here.
# growth: Potthoff and Roy (1964), 27 children measured at four ages, as in nlme::Orthodont.
# oats: Yates (1935), 3 varieties by 4 doses of nitrogen in each of 6 blocks, as in MASS::oats.
suppressMessages({ library(lme4); library(rjags) })
options(contrasts = c("contr.sum", "contr.poly"))
in_order <- function(x) factor(x, unique(x))
growth <- with(nlme::Orthodont, data.frame(id = as.character(Subject), a = in_order(Sex), b = in_order(age), y = distance))
oats <- with(MASS::oats, data.frame(id = as.character(B), a = in_order(V), b = in_order(N), y = Y))

# Each fixed effect's estimate and standard error, in the order mu, a, b, ab (A varying fastest).
figures <- function(fit, table = coef(summary(fit))) list(estimate = table[, 1], se = table[, 2])
level <- lmer(y ~ a * b + (1 | id), growth)
gaps <- growth[seq_len(nrow(growth)) %% 7 != 0, ]
free <- nlme::gls(y ~ a * b, gaps, nlme::corSymm(form = ~ as.integer(b) | id), nlme::varIdent(form = ~ 1 | b))

# Berkeley's admissions with one case added to each cell, under [AB][AC][BC] with flat priors.
load.module("glm", quiet = TRUE)
cells <- as.data.frame(UCBAdmissions + 1)
x <- model.matrix(~ (Admit + Gender + Dept)^2, cells)
code <- "model { for (i in 1:length(n)) { n[i] ~ dpois(exp(inprod(x[i, ], b))) }
                 for (j in 1:k) { b[j] ~ dnorm(0, 1e-6) } }"
start <- list(b = unname(coef(glm(cells$Freq ~ x - 1, poisson))), .RNG.name = "base::Mersenne-Twister", .RNG.seed = 1)
jags <- jags.model(textConnection(code), list(n = cells$Freq, x = x, k = ncol(x)), start, quiet = TRUE)
draws <- coda.samples(jags, "b", 200000, progress.bar = "none")[[1]]

jsonlite::write_json(digits = 6, auto_unbox = TRUE, pretty = TRUE, path = "peers.json", list(
  growth = c(figures(level), sigma_subject = attr(VarCorr(level)$id, "stddev")[[1]], sigma_e = sigma(level)),
  growth_with_gaps = figures(free),
  oats = figures(lmer(y ~ a * b + (1 | id) + (1 | id:a), oats)),
  berkeley = list(mean = unname(colMeans(draws)), sd = unname(apply(draws, 2, sd)))
))
