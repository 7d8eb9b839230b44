"""scikit-learn. Names are looked up without their module, so old module names work too."""

from leaklint.library.api import (
    Attribute,
    Better,
    Does,
    Framework,
    Kind,
    Splitter,
    Style,
    Verb,
    metrics,
    rows,
    splitters,
)

PIPELINES = rows(Kind.PIPELINE, "Pipeline") | rows(Kind.PIPELINE, "make_pipeline", variadic=True)
_CV_RESULTS = ("fit_time", "score_time", "train_score", "estimator")
_UNIMPORTED = "decomposition linear_model metrics model_selection preprocessing"

_FUNCTIONS = {
    **rows(
        Kind.SCALER,
        """StandardScaler MinMaxScaler MaxAbsScaler RobustScaler PowerTransformer
        QuantileTransformer IterativeImputer KNNImputer""",
    ),
    **rows(Kind.SCALER, "Imputer SimpleImputer", "*, strategy as mode", stateless_mode="constant"),
    **rows(
        Kind.TRANSFORMER,
        """BernoulliRBM ClassicalMDS DictionaryLearning FeatureAgglomeration Isomap
        KBinsDiscretizer KNeighborsTransformer KernelCenterer LatentDirichletAllocation
        LocallyLinearEmbedding MDS MiniBatchDictionaryLearning MiniBatchSparsePCA Nystroem
        RadiusNeighborsTransformer RandomTreesEmbedding SparsePCA SpectralEmbedding TSNE
        TfidfVectorizer VarianceThreshold""",
    ),
    **rows(
        Kind.TRANSFORMER,
        """FactorAnalysis FastICA IncrementalPCA KernelPCA MiniBatchNMF NMF PCA RandomizedPCA
        TruncatedSVD""",
        blends=True,
    ),
    **rows(Kind.TRANSFORMER, "SplineTransformer", "*, knots as preset"),
    **rows(Kind.TRANSFORMER, "CountVectorizer", "*, vocabulary as preset"),
    **rows(Kind.TRANSFORMER, "TfidfTransformer", "*, use_idf as mode", stateless_mode=False),
    **rows(
        Kind.SELECTOR,
        """GenericUnivariateSelect NeighborhoodComponentsAnalysis PLSSVD RFE RFECV SelectFdr
        SelectFpr SelectFromModel SelectFwe SelectKBest SelectPercentile
        SequentialFeatureSelector""",
    ),
    **rows(
        Kind.STATELESS,
        """AdditiveChi2Sampler Binarizer FeatureHasher GaussianRandomProjection HashingVectorizer
        MissingIndicator Normalizer PatchExtractor PolynomialCountSketch PolynomialFeatures
        RBFSampler SkewedChi2Sampler SparseCoder SparseRandomProjection""",
    ),
    **rows(Kind.FUNCTION, "FunctionTransformer"),
    **rows(Kind.ENCODER, "DictVectorizer OneHotEncoder OrdinalEncoder", "*, categories as preset"),
    **rows(
        Kind.ENCODER,
        "LabelBinarizer LabelEncoder MultiLabelBinarizer",
        "*, classes as preset",
        takes_labels=True,
    ),
    **rows(Kind.TARGET_ENCODER, "TargetEncoder"),
    **rows(
        Kind.CLUSTERER,
        """AffinityPropagation AgglomerativeClustering BayesianGaussianMixture Birch
        BisectingKMeans DBSCAN GMM GaussianMixture HDBSCAN KMeans MeanShift MiniBatchKMeans OPTICS
        SpectralBiclustering SpectralClustering SpectralCoclustering""",
    ),
    **rows(
        Kind.DETECTOR,
        """EllipticEnvelope EmpiricalCovariance GraphicalLasso GraphicalLassoCV IsolationForest
        KernelDensity LedoitWolf LocalOutlierFactor MinCovDet NearestNeighbors OAS OneClassSVM
        SGDOneClassSVM ShrunkCovariance""",
    ),
    **rows(Kind.MODEL, "DummyClassifier DummyRegressor", guesses=True),
    **rows(
        Kind.MODEL,
        """ARDRegression AdaBoostClassifier AdaBoostRegressor BaggingClassifier BaggingRegressor
        BayesianRidge BernoulliNB CCA CalibratedClassifierCV CategoricalNB ClassifierChain
        ComplementNB DecisionTreeClassifier DecisionTreeRegressor
        ElasticNet ElasticNetCV ExtraTreeClassifier ExtraTreeRegressor ExtraTreesClassifier
        ExtraTreesRegressor FixedThresholdClassifier GammaRegressor GaussianNB
        GaussianProcessClassifier GaussianProcessRegressor GradientBoostingClassifier
        GradientBoostingRegressor HistGradientBoostingClassifier HistGradientBoostingRegressor
        HuberRegressor IsotonicRegression KNeighborsClassifier KNeighborsRegressor KernelRidge LDA
        LabelPropagation LabelSpreading Lars LarsCV Lasso LassoCV LassoLars LassoLarsCV
        LassoLarsIC LinearDiscriminantAnalysis LinearRegression LinearSVC LinearSVR
        LogisticRegression LogisticRegressionCV MLPClassifier MLPRegressor MultiOutputClassifier
        MultiOutputRegressor MultiTaskElasticNet MultiTaskElasticNetCV MultiTaskLasso
        MultiTaskLassoCV MultinomialNB NearestCentroid NuSVC NuSVR OneVsOneClassifier
        OneVsRestClassifier OrthogonalMatchingPursuit OrthogonalMatchingPursuitCV
        OutputCodeClassifier PLSCanonical PLSRegression PassiveAggressiveClassifier
        PassiveAggressiveRegressor Perceptron PoissonRegressor QDA QuadraticDiscriminantAnalysis
        QuantileRegressor RANSACRegressor RadiusNeighborsClassifier RadiusNeighborsRegressor
        RandomForestClassifier RandomForestRegressor RegressorChain Ridge RidgeCV RidgeClassifier
        RidgeClassifierCV SGDClassifier SGDRegressor SVC SVR SelfTrainingClassifier
        StackingClassifier StackingRegressor TheilSenRegressor TransformedTargetRegressor
        TunedThresholdClassifierCV TweedieRegressor VotingClassifier VotingRegressor""",
    ),
    **PIPELINES,
    **rows(Does.TAKE, "_safe_indexing safe_indexing"),
    **rows(Kind.UNION, "ColumnTransformer FeatureUnion"),
    **rows(Kind.UNION, "make_column_transformer make_union", variadic=True),
    **rows(
        Kind.SEARCH,
        "GridSearchCV HalvingGridSearchCV HalvingRandomSearchCV RandomizedSearchCV",
        "estimator as parts, param_grid|param_distributions as grid",
    ),
    **rows(Kind.FROZEN, "FrozenEstimator"),
    **rows(Does.CLONE, "clone"),
    **rows(Does.SPLIT_IN_TWO, "train_test_split"),
    **splitters(Splitter(Style.BLOCKS), "KFold StratifiedKFold", "splits, shuffle=False"),
    **splitters(Splitter(Style.BLOCKS), "LeaveOneOut LeavePOut"),
    **splitters(
        Splitter(Style.RANDOM),
        "RepeatedKFold RepeatedStratifiedKFold ShuffleSplit StratifiedShuffleSplit",
    ),
    **splitters(
        Splitter(Style.BLOCKS, grouped=True),
        """GroupKFold LabelKFold LeaveOneGroupOut LeaveOneLabelOut LeavePGroupsOut LeavePLabelOut
        PredefinedSplit""",
        "*, shuffle",
    ),
    **splitters(Splitter(Style.BLOCKS, grouped=True), "StratifiedGroupKFold", "splits, shuffle"),
    **splitters(Splitter(Style.RANDOM, grouped=True), "GroupShuffleSplit"),
    **splitters(Splitter(Style.FORWARD), "TimeSeriesSplit", "*, gap"),
    **rows(Does.CROSS_VALIDATE, "learning_curve permutation_test_score validation_curve"),
    **rows(Does.CROSS_VALIDATE, "cross_val_score", per_fold=True),
    **rows(Does.CROSS_VALIDATE, "cross_validate", per_fold=True, other_results=_CV_RESULTS),
    **rows(Does.CROSS_PREDICT, "cross_val_predict"),
    **rows(Does.SHUFFLED, "shuffle"),
    **rows(Does.RESAMPLE_ROWS, "resample"),
    **rows(
        Does.RESCALE,
        "maxabs_scale minmax_scale power_transform quantile_transform robust_scale scale",
    ),
    **rows(Does.RESCALE_ROWS, "normalize"),
    **rows(Does.ELEMENTWISE, "binarize label_binarize"),
    **rows(
        Does.CORRELATION,
        "chi2 f_classif f_regression mutual_info_classif mutual_info_regression r_regression",
    ),
    **metrics(
        Better.HIGHER,
        """accuracy_score
        average_precision_score balanced_accuracy_score cohen_kappa_score d2_absolute_error_score
        d2_log_loss_score d2_pinball_score d2_tweedie_score dcg_score explained_variance_score
        f1_score fbeta_score jaccard_score jaccard_similarity_score matthews_corrcoef ndcg_score
        precision_recall_fscore_support precision_score r2_score recall_score roc_auc_score
        top_k_accuracy_score""",
    ),
    **metrics(
        Better.HIGHER,
        """adjusted_mutual_info_score adjusted_rand_score completeness_score fowlkes_mallows_score
        homogeneity_score normalized_mutual_info_score rand_score v_measure_score""",
        ignores_ids=True,
    ),
    **metrics(
        Better.LOWER,
        """brier_score_loss hamming_loss hinge_loss log_loss max_error mean_absolute_error
        mean_absolute_percentage_error mean_gamma_deviance mean_pinball_loss mean_poisson_deviance
        mean_squared_error mean_squared_log_error mean_tweedie_deviance median_absolute_error
        root_mean_squared_error root_mean_squared_log_error zero_one_loss""",
    ),
    **metrics(Better.HIGHER, "auc", of_curve=True),
    **metrics(Better.CURVE, "det_curve precision_recall_curve roc_curve"),
    **metrics(
        Better.NEITHER,
        "classification_report confusion_matrix from_predictions multilabel_confusion_matrix",
    ),
    **rows(
        Does.SCORE_MODEL,
        "from_estimator plot_confusion_matrix plot_precision_recall_curve plot_roc_curve",
        better=Better.NEITHER,
    ),
    **rows(
        Does.NOTHING,
        "calinski_harabasz_score davies_bouldin_score silhouette_samples silhouette_score",
        ignores_ids=True,
    ),
    **rows(Does.NOTHING, "compute_class_weight export_graphviz make_scorer plot_tree"),
    **rows(Does.TYPE_SELECTOR, "make_column_selector"),
    **rows(
        Does.DATASET,
        """fetch_20newsgroups fetch_20newsgroups_vectorized fetch_california_housing fetch_covtype
        fetch_kddcup99 fetch_lfw_people fetch_mldata fetch_olivetti_faces fetch_openml fetch_rcv1
        load_boston load_breast_cancer load_diabetes load_digits load_files load_iris
        load_linnerud load_wine""",
        "*, as_frame",
        as_bunch=True,
    ),
    **rows(Does.DATASET, "load_svmlight_file", as_pair=True),
    **rows(
        Does.SYNTHESISE,
        """make_blobs make_circles make_classification make_friedman1 make_gaussian_quantiles
        make_hastie_10_2 make_moons make_multilabel_classification make_regression make_s_curve
        make_swiss_roll""",
        as_pair=True,
    ),
}

SKLEARN = Framework(
    "sklearn cuml dask_ml",
    _FUNCTIONS,
    keywords="""raw_documents as data, X_val as watched_data, y_val as watched_target,
        early_stopping as stops""",
    modules={".inspection.": rows(Does.NOTHING, "*")},
    aliases={name: f"sklearn.{name}" for name in _UNIMPORTED.split()},
    verbs={
        Verb.FIT: "fit",
        Verb.FIT_MORE: "partial_fit",
        Verb.FIT_TRANSFORM: "fit_transform",
        Verb.FIT_PREDICT: "fit_predict",
        Verb.TRANSFORM: "transform",
        Verb.UNDO: "inverse_transform",
        Verb.PREDICT: """decision_function predict predict_log_proba predict_proba score_samples
            staged_predict""",
        Verb.SCORE: "score",
        Verb.SPLIT: "split",
        Verb.CONFIGURE: "set_params",
        Verb.RETURN_SELF: "set_output",
    },
    attributes={
        Attribute.WINNER: "best_estimator_",
        Attribute.WINNING_SETTINGS: "best_params_",
        Attribute.WINNING_SCORE: "best_score_",
        Attribute.IMPORTANCES: "coef_ feature_importances_",
        Attribute.CLUSTERS: "labels_",
        Attribute.PARTS: "named_steps steps",
        Attribute.METADATA: "feature_names target_names",
    },
    used_unimported=True,
    returns_arrays=True,
)
