# Leave-one-unit-out forward selection with leaps, timed. Every k is predicted from the
# triangular factor, which is far quicker than calling coef() for each.
# Arguments: a file of doubles (X, y, unit, by column), rows, candidates, folds to run.
# Prints the best seconds of three for those folds, then their mean squared error for each k.
library(leaps)
given <- commandArgs(trailingOnly = TRUE)
rows <- as.integer(given[2])
p <- as.integer(given[3])
folds <- as.integer(given[4])
data <- matrix(readBin(given[1], "double", rows * (p + 2)), rows)
x <- data[, 1:p]
colnames(x) <- paste0("x", 1:p)
y <- data[, p + 1]
members <- split(seq_len(rows), data[, p + 2])[1:folds]
below <- lower.tri(diag(p + 1))
running_sum <- 1 * !upper.tri(diag(p + 1))

curve <- function() {
  total <- numeric(p + 1)
  triangle <- diag(p + 1)
  for (out in members) {
    fit <- regsubsets(x[-out, ], y[-out], method = "forward", nvmax = p)
    triangle[below] <- fit$rbar
    tested <- t(cbind(1, x[out, , drop = FALSE]))[fit$vorder, , drop = FALSE]
    predicted <- running_sum %*% (forwardsolve(triangle, tested) * fit$thetab)
    total <- total + colSums((y[out] - t(predicted))^2)
  }
  total / length(unlist(members))
}

best <- Inf
for (run in 1:3) {
  started <- Sys.time()
  d <- curve()
  best <- min(best, as.numeric(Sys.time() - started, units = "secs"))
}
cat(best, sprintf("%.17g", d))
