"""Keras, TensorFlow and PyTorch."""

from leaklint.domain.facts import Better
from leaklint.library.api import Api, Does, Kind, Table, metrics, rows

_TENSORS: Table = {
    **rows(Does.ARRAY, "reshape squeeze"),
    **rows(Does.STACK, "stack vstack"),
    **rows(Does.ARG_EXTREME, "argmax argmin"),
    **rows(Does.ELEMENTWISE, "abs exp log round sigmoid softmax sqrt square"),
    **rows(Does.ALLOCATE, "empty ones zeros"),
}

KERAS: Table = {
    **_TENSORS,
    **rows(Kind.NETWORK, "Model Sequential model_from_json"),
    **rows(Kind.MODEL, "KerasClassifier KerasRegressor"),
    **rows(Kind.SCALER, "Normalization"),
    **rows(Kind.TRANSFORMER, "Discretization TextVectorization Tokenizer"),
    **rows(Kind.ENCODER, "IntegerLookup StringLookup"),
    **rows(Kind.AUGMENTER, "ImageDataGenerator"),
    **rows(Kind.STOPPER, "EarlyStopping ModelCheckpoint ReduceLROnPlateau"),
    **rows(Does.LOAD_OBJECT, "load_model"),
    **rows(Does.DATASET_IN_TWO, "load_data"),
    **rows(Does.READ_FOLDER, "image_dataset_from_directory text_dataset_from_directory"),
    **rows(Does.READ_ITEM, "load_img"),
    **rows(Does.LABELLED, "from_tensor_slices"),
    **rows(Does.WINDOWS, "TimeseriesGenerator timeseries_dataset_from_array"),
    **rows(Does.ARRAY, "cast constant convert_to_tensor expand_dims img_to_array pad_sequences"),
    **rows(
        Does.SAME_LIBRARY,
        """AdagradOptimizer AdamOptimizer GradientDescentOptimizer MomentumOptimizer
        RMSPropOptimizer apply_gradients minimize""",
    ),
    **rows(Does.SAME, "normalize to_categorical"),
    **rows(Does.CONCATENATE, "concat"),
    **rows(Does.STATISTIC, "reduce_max reduce_mean reduce_min reduce_std"),
}

TORCH: Table = {
    **_TENSORS,
    **rows(Kind.NETWORK, "GRU LSTM Linear Module RNN Sequential"),
    **rows(Does.IDENTITY, "DataParallel DistributedDataParallel compile"),
    **rows(
        Api(Does.ESTIMATOR, Kind.LOSS, Better.LOWER),
        """BCELoss BCEWithLogitsLoss CrossEntropyLoss HuberLoss KLDivLoss L1Loss MSELoss NLLLoss
        SmoothL1Loss""",
    ),
    **metrics(
        Better.LOWER,
        """binary_cross_entropy binary_cross_entropy_with_logits cross_entropy l1_loss mse_loss
        nll_loss smooth_l1_loss""",
    ),
    **rows(Does.LOAD_OBJECT, "load"),
    **rows(Does.SAVE, "save"),
    **rows(
        Does.ARRAY,
        "DoubleTensor FloatTensor LongTensor Tensor Variable as_tensor from_numpy tensor unsqueeze",
    ),
    **rows(Does.LABELLED, "TensorDataset"),
    **rows(Does.BATCHES, "DataLoader"),
    **rows(Does.TAKE, "Subset"),
    **rows(Does.IDENTITY, "SubsetRandomSampler"),
    **rows(Does.SPLIT_AT_RANDOM, "random_split"),
    **rows(Does.PERMUTATION, "randperm"),
    **rows(Does.POSITIONS, "arange"),
    **rows(Does.RANDOM_NUMBERS, "rand randint randn"),
    **rows(Does.CONCATENATE, "ConcatDataset cat concat"),
    **rows(Does.STATISTIC, "max mean median min std var"),
    **rows(Does.TOTAL, "sum"),
    **rows(Does.READ_FOLDER, "CIFAR10 CIFAR100 FashionMNIST ImageFolder MNIST SVHN"),
}

# Everything that is called from these packages is a network.
MODEL_ZOOS = ("keras.applications.", "torchvision.models.", "timm.create_model")
NETWORK_METHODS = frozenset(
    {"compile", "eval", "load_state_dict", "load_weights", "parameters", "train", "zero_grad"}
)
# In a TensorFlow 1 graph, a run that fetches one of these trains on what it is fed.
TRAINING_OPERATIONS = ("tensorflow.minimize", "tensorflow.apply_gradients")
