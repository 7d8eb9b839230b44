"""PyTorch, torchvision and timm, and the loaders that other libraries build on them."""

from typing import Any

from leaklint.library.api import (
    Api,
    Attribute,
    Better,
    Does,
    Framework,
    Kind,
    Takes,
    Verb,
    metrics,
    rows,
    statistics,
)

_TESTS = {"eq": "==", "ne": "!=", "gt": ">", "ge": ">=", "lt": "<", "le": "<="}

_SUBSET: dict[str, Any] = {"whole_attribute": "dataset", "positions_attribute": "indices"}

TENSORS = {
    **rows(Does.ARRAY, "squeeze"),
    **rows(Does.ARRAY, "reshape", reshapes=True),
    **rows(Does.STACK, "stack vstack"),
    **statistics(Does.ARG_EXTREME, {Takes.HIGHEST: "argmax", Takes.LOWEST: "argmin"}),
    **rows(Does.ELEMENTWISE, "abs exp log round sigmoid softmax sqrt square"),
    **rows(Does.ALLOCATE, "empty ones zeros"),
}

_FUNCTIONS = {
    **TENSORS,
    **rows(Kind.NETWORK, "GRU LSTM Linear RNN Sequential"),
    **rows(Kind.NETWORK, "Module create_model", needs_import=True),
    **rows(Does.IDENTITY, "DataParallel DistributedDataParallel compile"),
    **rows(
        Kind.LOSS,
        """BCELoss BCEWithLogitsLoss CTCLoss CrossEntropyLoss GaussianNLLLoss HuberLoss KLDivLoss
        L1Loss MSELoss MultiLabelSoftMarginLoss MultiMarginLoss NLLLoss PoissonNLLLoss
        SmoothL1Loss SoftMarginLoss""",
        better=Better.LOWER,
    ),
    **metrics(
        Better.LOWER,
        """binary_cross_entropy binary_cross_entropy_with_logits cross_entropy huber_loss l1_loss
        mse_loss nll_loss smooth_l1_loss""",
    ),
    **{name: Api(Does.ELEMENTWISE, fixed={"operator": each}) for name, each in _TESTS.items()},
    **rows(Does.LOAD_OBJECT, "load", "f as path"),
    **rows(Kind.STOPPER, "ReduceLROnPlateau", verbs={"step": Verb.TELL}, needs_import=True),
    **rows(Does.SAVE, "save", "saved, f as path"),
    **rows(
        Does.ARRAY,
        "DoubleTensor FloatTensor LongTensor Tensor Variable as_tensor from_numpy tensor unsqueeze",
    ),
    **rows(Does.LABELLED, "TensorDataset"),
    **rows(Does.BATCHES, "DataLoader", "data, _, _, sampler|batch_sampler as sampler"),
    **rows(Does.SUBSET, "Subset", **_SUBSET),
    **rows(Does.IDENTITY, "BatchSampler SubsetRandomSampler", "indices|sampler as data"),
    **rows(Does.RANDOM_SUBSETS, "random_split", **_SUBSET),
    **rows(Kind.STATELESS, "Generator", verbs={"manual_seed": Verb.SEED}, needs_import=True),
    **rows(Does.PERMUTATION, "randperm"),
    **rows(Does.POSITIONS, "arange"),
    **rows(Does.RANDOM_NUMBERS, "rand randn"),
    **rows(Does.RANDOM_NUMBERS, "randint", integers=True),
    **rows(Does.CONCATENATE, "cat concat"),
    **rows(Does.CONCATENATE, "ConcatDataset", "datasets as parts"),
    **statistics(Does.STATISTIC, {Takes.HIGHEST: "max", Takes.LOWEST: "min"}),
    **statistics(Does.STATISTIC, {Takes.AVERAGE: "mean median", None: "std var"}),
    **rows(Does.TOTAL, "sum", takes=Takes.SUM),
    **rows(
        Does.READ_FOLDER,
        "CIFAR10 CIFAR100 FashionMNIST KMNIST MNIST USPS",
        "root as path, train as for_training",
    ),
    **rows(Does.READ_FOLDER, "EMNIST", "root as path, *, train as for_training"),
    **rows(
        Does.READ_FOLDER,
        "DTD Flowers102 Food101 GTSRB ImageNet OxfordIIITPet STL10 SVHN StanfordCars",
        "root as path, split as portion",
    ),
    **rows(Does.READ_FOLDER, "DatasetFolder ImageFolder", "root as path"),
}

TORCH = Framework(
    "torch torchvision timm",
    _FUNCTIONS,
    keywords="input|inputs|input_ids|dataset as data, tensors as parts, dim|dimension as axis",
    modules={"torchvision.models.": rows(Kind.NETWORK, "*")},
    aliases={"nn": "torch.nn"},
    methods={
        **rows(Does.SAME, "clone contiguous cpu cuda detach double float long to type view"),
        **rows(Does.SAME, "expand_as type_as view_as"),
        **rows(Does.ARRAY, "numpy unsqueeze"),
        **rows(Does.WINDOWS, "unfold"),
        **rows(Does.BACKPROPAGATE, "backward"),
    },
    verbs={
        Verb.LOAD: "load_state_dict",
        Verb.RESET: "apply",
        Verb.GIVE_WEIGHTS: "parameters",
        Verb.RETURN_SELF: "cpu cuda double eval float to train",
    },
    network_methods="eval load_state_dict parameters train zero_grad",
    attributes={Attribute.METADATA: "device", Attribute.ACCESSOR: "dataset"},
    used_unimported=True,
)
# Only their loaders are listed: any other function of theirs may drop rows, as unseen code may.
LOADERS = Framework(
    "torch_geometric monai paddle",
    rows(Does.BATCHES, "DataListLoader DataLoader DenseDataLoader", "dataset as data, *, sampler"),
    may_be_own=True,
)
