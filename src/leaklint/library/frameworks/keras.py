"""Keras and TensorFlow."""

from leaklint.library.api import Attribute, Better, Does, Framework, Kind, Verb, rows
from leaklint.library.frameworks.torch import TENSORS

_GATHERS = {"update_state": Verb.GATHER, "reset_state": Verb.RESET, "reset_states": Verb.RESET}
_SCORES = {
    **rows(
        Kind.LOSS,
        """BinaryCrossentropy BinaryFocalCrossentropy CategoricalCrossentropy Hinge Huber
        KLDivergence LogCosh MeanAbsoluteError MeanAbsolutePercentageError MeanSquaredError
        MeanSquaredLogarithmicError RootMeanSquaredError SparseCategoricalCrossentropy""",
        better=Better.LOWER,
        verbs=_GATHERS,
    ),
    **rows(
        Kind.LOSS,
        """AUC Accuracy BinaryAccuracy CategoricalAccuracy F1Score MeanIoU Precision R2Score Recall
        SparseCategoricalAccuracy SparseTopKCategoricalAccuracy TopKCategoricalAccuracy""",
        better=Better.HIGHER,
        verbs=_GATHERS,
    ),
}

_FUNCTIONS = {
    **TENSORS,
    **rows(Kind.NETWORK, "Sequential model_from_json"),
    **rows(Kind.NETWORK, "Model", needs_import=True),
    **rows(Kind.MODEL, "KerasClassifier KerasRegressor SKLearnClassifier SKLearnRegressor"),
    **rows(Kind.SCALER, "Normalization"),
    **rows(Kind.TRANSFORMER, "Discretization TextVectorization Tokenizer"),
    **rows(Kind.ENCODER, "IntegerLookup StringLookup"),
    **rows(
        Kind.AUGMENTER,
        "ImageDataGenerator",
        "*, featurewise_center|featurewise_std_normalization|zca_whitening as learns",
    ),
    **rows(
        Kind.STOPPER,
        "EarlyStopping ReduceLROnPlateau",
        "monitor='val_loss', *, patience as waits, restore_best_weights as restores=False",
    ),
    **rows(
        Kind.STOPPER, "ModelCheckpoint", "_, monitor='val_loss', _, save_best_only as selects=False"
    ),
    **rows(Does.LOAD_OBJECT, "load_model"),
    **rows(Does.DATASET_IN_TWO, "load_data"),
    **rows(
        Does.READ_AND_SPLIT_FOLDER,
        "audio_dataset_from_directory image_dataset_from_directory text_dataset_from_directory",
    ),
    **rows(Does.READ_FOLDER, "glob", "pattern as path", is_pattern=True, needs_import=True),
    **rows(
        Does.READ_AND_SPLIT_FOLDER, "list_files", "file_pattern as path, shuffle as anew=True, seed"
    ),
    **rows(
        Does.READ_AND_SPLIT_FOLDER,
        "CsvDataset FixedLengthRecordDataset TFRecordDataset TextLineDataset",
        "filenames as path",
    ),
    **rows(
        Does.READ_AND_SPLIT_FOLDER,
        "make_csv_dataset",
        "file_pattern as path, *, shuffle as anew=True, shuffle_seed as seed",
    ),
    **rows(Does.READ_ITEM, "load_img"),
    **rows(Does.LABELLED, "from_tensor_slices", "tensors as data", library="keras"),
    **rows(Does.GENERATED, "from_generator"),
    **rows(
        Does.SPLIT_IN_TWO,
        "split_dataset",
        "data, left_size as kept, right_size as held_out, shuffle=False, seed",
        one_table=True,
    ),
    **rows(
        Does.WINDOWS,
        "TimeseriesGenerator timeseries_dataset_from_array",
        "data, targets, length|sequence_length as width, *, stride|sequence_stride as step, "
        "start_index as start, end_index as end",
    ),
    **rows(Does.ARRAY, "cast constant convert_to_tensor expand_dims img_to_array pad_sequences"),
    **rows(
        Does.SAME_LIBRARY,
        """AdagradOptimizer AdamOptimizer GradientDescentOptimizer MomentumOptimizer
        RMSPropOptimizer""",
    ),
    **rows(Does.SAME_LIBRARY, "apply_gradients minimize", trains=True),
    **rows(Does.SAME_LIBRARY, "GradientTape"),
    **rows(Does.BACKPROPAGATE, "gradient", "target as data, sources"),
    **rows(Does.SAME, "to_categorical"),
    **rows(Does.RESCALE_ROWS, "normalize", "data, axis"),
    **rows(Does.CONCATENATE, "concat"),
    **rows(Does.GATHER, "gather", "params as data, indices, _, axis=0"),
    **rows(Does.GATHER, "boolean_mask", "tensor as data, mask as indices"),
    **rows(Does.SHUFFLED, "shuffle"),
    **rows(Does.STATISTIC, "reduce_max reduce_mean reduce_min reduce_std"),
}

KERAS = Framework(
    "keras scikeras tensorflow tensorflow_datasets tf_keras",
    _FUNCTIONS,
    keywords="""texts|generator|dataframe|sequences as data, directory|filepath as path, subset,
        vocabulary as preset, validation_data as watched, validation_split, callbacks, epochs""",
    modules={
        "keras.applications.": rows(Kind.NETWORK, "*") | rows(Does.SAME, "preprocess_input"),
        ".Dataset.zip": rows(Does.LABELLED, "zip", "datasets as data", library="keras"),
        ".losses.": _SCORES,
        ".metrics.": _SCORES,
        "tensorflow_datasets.": rows(
            Does.READ_SPLITS, "load", "name as path, *, with_info", folder=None
        ),
    },
    aliases={"tf": "tensorflow"},
    methods={
        **rows(Does.SAME, "as_numpy_iterator prefetch"),
        **rows(Does.BATCHES, "batch padded_batch"),
        **rows(Does.SKIP, "skip"),
        **rows(Does.APPEND, "concatenate", "data, dataset as other"),
        **rows(Does.SHUFFLED, "shuffle"),
    },
    own_methods={
        **rows(Does.SHUFFLE_STREAM, "shuffle"),
        **rows(Does.READ_STREAM, "take", then=Does.HEAD),
        **rows(Does.READ_STREAM, "skip", then=Does.SKIP),
        **rows(Does.READ_STREAM, "cache", then=Does.SAME),
        **rows(Does.FILTER_ROWS, "filter", "data, predicate as function"),
        **rows(Does.SAME, "repeat unbatch with_options"),
    },
    verbs={
        Verb.FIT_BEGINS: "on_train_begin",
        Verb.EPOCH_ENDS: "on_epoch_end",
        Verb.FIT: "adapt fit_generator",
        Verb.FIT_MORE: "fit_on_texts train_on_batch",
        Verb.TRANSFORM: "texts_to_matrix texts_to_sequences",
        Verb.PREDICT: "predict_classes predict_generator predict_on_batch",
        Verb.EVALUATE: "evaluate evaluate_generator test_on_batch",
        Verb.FLOW: "flow flow_from_dataframe",
        Verb.FLOW_FROM_FOLDER: "flow_from_directory",
        Verb.LOAD: "load_weights",
        Verb.SAVE: "save save_weights",
        Verb.RESET: "set_weights",
        Verb.ADD_LAYER: "add",
    },
    network_methods="compile load_weights",
    graph_methods={
        **rows(Does.NOTHING, "run", "fetches, feed_dict as feed"),
        **rows(Does.NOTHING, "eval", "feed_dict as feed"),
    },
    attributes={
        Attribute.TRAINED_MODEL: "model",
        Attribute.HISTORY: "history",
        Attribute.WEIGHTS: "layers weights",
    },
    used_unimported=True,
)
