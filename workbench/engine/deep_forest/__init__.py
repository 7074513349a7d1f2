"""Deep forest (Zhou and Feng 2017), whose last layer can be pruned as Hu et al. (2019) do."""
