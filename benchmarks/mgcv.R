# Fits three of mgcv's models to each series in a CSV file, and writes their errors and CPU times.
suppressMessages(library(mgcv))
files <- commandArgs(trailingOnly = TRUE)
models <- list(
  gam = function(d, k) gam(y ~ s(x, k = k), data = d, method = "REML"),
  adaptive = function(d, k) gam(y ~ s(x, k = k, bs = "ad"), data = d, method = "REML"),
  gamm = function(d, k) gamm(y ~ s(x, k = k), data = d, correlation = nlme::corAR1(), method = "REML")$gam
)
rows <- list()
all <- read.csv(files[1])
for (d in split(all, all$series)) {
  for (name in names(models)) {
    seconds <- system.time(fit <- try(models[[name]](d, min(60, nrow(d) %/% 3)), silent = TRUE))[["user.self"]]
    fitted <- if (inherits(fit, "try-error")) NA else as.vector(fitted(fit))
    rows[[length(rows) + 1]] <- data.frame(series = d$series, model = name, error = fitted - d$truth, seconds)
  }
}
write.csv(do.call(rbind, rows), files[2], row.names = FALSE)
