"""The works that a methods paragraph can cite."""

from unicodedata import normalize

WORKS = {
    "Aitchison 1986": "Aitchison, J. (1986). The Statistical Analysis of Compositional Data. "
    "Chapman and Hall.",
    "Antosik and Kurzynski 2011": "Antosik, B. and Kurzynski, M. (2011). New measures of "
    "classifier competence: heuristics and application to the design of multiple classifier "
    "systems. In Computer Recognition Systems 4, 197–206. Springer.",
    "Barker and Rayens 2003": "Barker, M. and Rayens, W. (2003). Partial least squares for "
    "discrimination. Journal of Chemometrics, 17(3), 166–173.",
    "Barnes et al. 1989": "Barnes, R. J., Dhanoa, M. S. and Lister, S. J. (1989). Standard normal "
    "variate transformation and de-trending of near-infrared diffuse reflectance spectra. Applied "
    "Spectroscopy, 43(5), 772–777.",
    "Benjamini and Hochberg 1995": "Benjamini, Y. and Hochberg, Y. (1995). Controlling the false "
    "discovery rate: a practical and powerful approach to multiple testing. Journal of the Royal "
    "Statistical Society, Series B, 57(1), 289–300.",
    "Breiman 1996b": "Breiman, L. (1996b). Bagging predictors. Machine Learning, 24(2), 123–140.",
    "Breiman 1996a": "Breiman, L. (1996a). Stacked regressions. Machine Learning, 24(1), 49–64.",
    "Breiman 2001": "Breiman, L. (2001). Random forests. Machine Learning, 45(1), 5–32.",
    "Breiman et al. 1984": "Breiman, L., Friedman, J. H., Olshen, R. A. and Stone, C. J. (1984). "
    "Classification and Regression Trees. Wadsworth.",
    "Casalicchio et al. 2019": "Casalicchio, G., Molnar, C. and Bischl, B. (2019). Visualizing the "
    "feature importance for black box models. In Machine Learning and Knowledge Discovery in "
    "Databases (ECML PKDD 2018), 655–670.",
    "Brier 1950": "Brier, G. W. (1950). Verification of forecasts expressed in terms of "
    "probability. Monthly Weather Review, 78(1), 1–3.",
    "Brodersen et al. 2010": "Brodersen, K. H., Ong, C. S., Stephan, K. E. and Buhmann, J. M. "
    "(2010). The balanced accuracy and its posterior distribution. In Proceedings of the 20th "
    "International Conference on Pattern Recognition, 3121–3124.",
    "Cohen 1960": "Cohen, J. (1960). A coefficient of agreement for nominal scales. Educational "
    "and Psychological Measurement, 20(1), 37–46.",
    "Cohen 1968": "Cohen, J. (1968). Weighted kappa: nominal scale agreement with provision for "
    "scaled disagreement or partial credit. Psychological Bulletin, 70(4), 213–220.",
    "Cohen 1995": "Cohen, W. W. (1995). Fast effective rule induction. In Proceedings of the "
    "International Conference on Machine Learning, 115–123.",
    "Cortes and Vapnik 1995": "Cortes, C. and Vapnik, V. (1995). Support-vector networks. Machine "
    "Learning, 20(3), 273–297.",
    "Cover and Hart 1967": "Cover, T. and Hart, P. (1967). Nearest neighbor pattern "
    "classification. IEEE Transactions on Information Theory, 13(1), 21–27.",
    "Cox 1958": "Cox, D. R. (1958). Two further applications of a model for binary regression. "
    "Biometrika, 45(3/4), 562–565.",
    "Cruz et al. 2015": "Cruz, R. M. O., Sabourin, R., Cavalcanti, G. D. C. and Ren, T. I. (2015). "
    "META-DES: a dynamic ensemble selection framework using meta-learning. Pattern Recognition, "
    "48(5), 1925–1935.",
    "Demšar 2006": "Demšar, J. (2006). Statistical comparisons of classifiers over multiple data "
    "sets. Journal of Machine Learning Research, 7(1), 1–30.",
    "Džeroski and Ženko 2004": "Džeroski, S. and Ženko, B. (2004). Is combining classifiers with "
    "stacking better than selecting the best one? Machine Learning, 54(3), 255–273.",
    "Efron and Stein 1981": "Efron, B. and Stein, C. (1981). The jackknife estimate of variance. "
    "The Annals of Statistics, 9(3), 586–596.",
    "Elkan 2001": "Elkan, C. (2001). The foundations of cost-sensitive learning. In Proceedings of "
    "the 17th International Joint Conference on Artificial Intelligence, 973–978.",
    "Fayyad and Irani 1993": "Fayyad, U. M. and Irani, K. B. (1993). Multi-interval discretization "
    "of continuous-valued attributes for classification learning. In Proceedings of the 13th "
    "International Joint Conference on Artificial Intelligence, 1022–1027.",
    "Freund and Schapire 1996": "Freund, Y. and Schapire, R. E. (1996). Experiments with a new "
    "boosting algorithm. In Proceedings of the International Conference on Machine Learning, "
    "148–156.",
    "Friedman 1989": "Friedman, J. H. (1989). Regularized discriminant analysis. Journal of the "
    "American Statistical Association, 84(405), 165–175.",
    "Friedman 2001": "Friedman, J. H. (2001). Greedy function approximation: a gradient boosting "
    "machine. The Annals of Statistics, 29(5), 1189–1232.",
    "Geurts et al. 2006": "Geurts, P., Ernst, D. and Wehenkel, L. (2006). Extremely randomized "
    "trees. Machine Learning, 63(1), 3–42.",
    "Guo et al. 2017": "Guo, C., Pleiss, G., Sun, Y. and Weinberger, K. Q. (2017). On calibration "
    "of modern neural networks. In Proceedings of the 34th International Conference on Machine "
    "Learning, 1321–1330.",
    "Hall 1999": "Hall, M. A. (1999). Correlation-based Feature Selection for Machine Learning. "
    "PhD thesis, University of Waikato.",
    "Hanley and McNeil 1982": "Hanley, J. A. and McNeil, B. J. (1982). The meaning and use of the "
    "area under a receiver operating characteristic (ROC) curve. Radiology, 143(1), 29–36.",
    "Hoerl and Kennard 1970": "Hoerl, A. E. and Kennard, R. W. (1970). Ridge regression: biased "
    "estimation for nonorthogonal problems. Technometrics, 12(1), 55–67.",
    "Holte 1993": "Holte, R. C. (1993). Very simple classification rules perform well on most "
    "commonly used datasets. Machine Learning, 11(1), 63–90.",
    "Hu et al. 2019": "Hu, R., Zhou, S., Liu, Y. and Tang, Z. (2019). Margin-based Pareto ensemble "
    "pruning: an ensemble pruning algorithm that learns to search optimized ensembles. "
    "Computational Intelligence and Neuroscience, 2019, 7560872. doi:10.1155/2019/7560872",
    "John and Langley 1995": "John, G. H. and Langley, P. (1995). Estimating continuous "
    "distributions in Bayesian classifiers. In Proceedings of the Conference on Uncertainty in "
    "Artificial Intelligence, 338–345.",
    "Jolliffe 2002": "Jolliffe, I. T. (2002). Principal Component Analysis, second edition. "
    "Springer.",
    "Ko et al. 2008": "Ko, A. H. R., Sabourin, R. and Britto Jr., A. S. (2008). From dynamic "
    "classifier selection to dynamic ensemble selection. Pattern Recognition, 41(5), 1718–1731.",
    "Krogh and Vedelsby 1995": "Krogh, A. and Vedelsby, J. (1995). Neural network ensembles, cross "
    "validation, and active learning. In Advances in Neural Information Processing Systems 7, "
    "231–238.",
    "Kuncheva and Whitaker 2003": "Kuncheva, L. I. and Whitaker, C. J. (2003). Measures of "
    "diversity in classifier ensembles and their relationship with the ensemble accuracy. Machine "
    "Learning, 51(2), 181–207.",
    "Lanes et al. 2017": "Lanes, M., Schiavo, P. F., Pereira Jr., S. F., Borges, E. N. and "
    "Galante, R. (2017). An analysis of the impact of diversity on stacking supervised "
    "classifiers. In Proceedings of the 19th International Conference on Enterprise Information "
    "Systems (ICEIS 2017), volume 1, 233–240. doi:10.5220/0006291202330240",
    "le Cessie and van Houwelingen 1992": "le Cessie, S. and van Houwelingen, J. C. (1992). Ridge "
    "estimators in logistic regression. Applied Statistics, 41(1), 191–201.",
    "Liang and Zeger 1986": "Liang, K.-Y. and Zeger, S. L. (1986). Longitudinal data analysis "
    "using generalized linear models. Biometrika, 73(1), 13–22.",
    "Mancl and DeRouen 2001": "Mancl, L. A. and DeRouen, T. A. (2001). A covariance estimator for "
    "GEE with improved small-sample properties. Biometrics, 57(1), 126–134.",
    "Margineantu and Dietterich 1997": "Margineantu, D. D. and Dietterich, T. G. (1997). Pruning "
    "adaptive boosting. In Proceedings of the 14th International Conference on Machine Learning, "
    "211–218.",
    "Martínez-Muñoz et al. 2009": "Martínez-Muñoz, G., Hernández-Lobato, D. and Suárez, A. (2009). "
    "An analysis of ensemble pruning techniques based on ordered aggregation. IEEE Transactions on "
    "Pattern Analysis and Machine Intelligence, 31(2), 245–259.",
    "Matthews 1975": "Matthews, B. W. (1975). Comparison of the predicted and observed secondary "
    "structure of T4 phage lysozyme. Biochimica et Biophysica Acta, 405(2), 442–451.",
    "Nadeau and Bengio 2003": "Nadeau, C. and Bengio, Y. (2003). Inference for the generalization "
    "error. Machine Learning, 52(3), 239–281.",
    "Papadopoulos et al. 2008": "Papadopoulos, H., Gammerman, A. and Vovk, V. (2008). Normalized "
    "nonconformity measures for regression conformal prediction. In Proceedings of the IASTED "
    "International Conference on Artificial Intelligence and Applications, 64–69.",
    "Qian et al. 2015": "Qian, C., Yu, Y. and Zhou, Z.-H. (2015). Pareto ensemble pruning. In "
    "Proceedings of the 29th AAAI Conference on Artificial Intelligence, 2935–2941.",
    "Quinlan 1992": "Quinlan, J. R. (1992). Learning with continuous classes. In Proceedings of "
    "the Australian Joint Conference on Artificial Intelligence, 343–348.",
    "Quinlan 1993": "Quinlan, J. R. (1993). C4.5: Programs for Machine Learning. Morgan Kaufmann.",
    "Rasmussen and Williams 2006": "Rasmussen, C. E. and Williams, C. K. I. (2006). Gaussian "
    "Processes for Machine Learning. MIT Press.",
    "Rumelhart et al. 1986": "Rumelhart, D. E., Hinton, G. E. and Williams, R. J. (1986). Learning "
    "representations by back-propagating errors. Nature, 323, 533–536.",
    "Savitzky and Golay 1964": "Savitzky, A. and Golay, M. J. E. (1964). Smoothing and "
    "differentiation of data by simplified least squares procedures. Analytical Chemistry, 36(8), "
    "1627–1639.",
    "Štrumbelj and Kononenko 2014": "Štrumbelj, E. and Kononenko, I. (2014). Explaining prediction "
    "models and individual predictions with feature contributions. Knowledge and Information "
    "Systems, 41(3), 647–665.",
    "Ting and Witten 1999": "Ting, K. M. and Witten, I. H. (1999). Issues in stacked "
    "generalization. Journal of Artificial Intelligence Research, 10, 271–289.",
    "Wang and Witten 1997": "Wang, Y. and Witten, I. H. (1997). Induction of model trees for "
    "predicting continuous classes. In Poster Papers of the 9th European Conference on Machine "
    "Learning.",
    "Ward 1963": "Ward, J. H. (1963). Hierarchical grouping to optimize an objective function. "
    "Journal of the American Statistical Association, 58(301), 236–244.",
    "Vickers and Elkin 2006": "Vickers, A. J. and Elkin, E. B. (2006). Decision curve analysis: a "
    "novel method for evaluating prediction models. Medical Decision Making, 26(6), 565–574.",
    "Wilson 1927": "Wilson, E. B. (1927). Probable inference, the law of succession, and "
    "statistical inference. Journal of the American Statistical Association, 22(158), 209–212.",
    "Wold et al. 2001": "Wold, S., Sjöström, M. and Eriksson, L. (2001). PLS-regression: a basic "
    "tool of chemometrics. Chemometrics and Intelligent Laboratory Systems, 58(2), 109–130.",
    "Wolpert 1992": "Wolpert, D. H. (1992). Stacked generalization. Neural Networks, 5(2), "
    "241–259.",
    "Woloszynski and Kurzynski 2011": "Woloszynski, T. and Kurzynski, M. (2011). A probabilistic "
    "model of classifier competence for dynamic ensemble selection. Pattern Recognition, "
    "44(10–11), 2656–2668.",
    "Zhou and Feng 2017": "Zhou, Z. and Feng, J. (2017). Deep forest: towards an alternative to "
    "deep neural networks. In Proceedings of the 26th International Joint Conference on Artificial "
    "Intelligence.",
    "Zou and Hastie 2005": "Zou, H. and Hastie, T. (2005). Regularization and variable selection "
    "via the elastic net. Journal of the Royal Statistical Society, Series B, 67(2), 301–320.",
}


class Citations:
    """Words each citation of a text, and remembers its work for the list of references."""

    def __init__(self) -> None:
        self._cited: set[str] = set()

    def __call__(self, work: str) -> str:
        """The citation as it stands within brackets, such as Cohen 1995."""
        self._cited.add(work)
        return work

    def named(self, work: str) -> str:
        """The citation as a part of the sentence, such as Cohen (1995)."""
        authors, _, year = self(work).rpartition(" ")
        return f"{authors} ({year})"

    @property
    def references(self) -> list[str]:
        """A new learner may cite a work that is not listed here. That is given as it was cited."""
        order = sorted(self._cited, key=lambda work: normalize("NFD", work).casefold())
        return [WORKS.get(work, work) for work in order]


def with_source(words: str, work: str, cite: Citations) -> str:
    return f"{words} ({cite(work)})" if work else words
