"""PyTorch, torchvision and timm, and the loaders that other libraries build on them."""

from typing import Any

from leaklint.library.api import (
    Api,
    Attribute,
    Better,
    Does,
    Framework,
    Kind,
    Table,
    Takes,
    Verb,
    metrics,
    rows,
    statistics,
)

_TESTS = {"eq": "==", "ne": "!=", "gt": ">", "ge": ">=", "lt": "<", "le": "<="}

_SUBSET: dict[str, Any] = {"whole_attribute": "dataset", "positions_attribute": "indices"}
_GATHERS = {"update": Verb.GATHER, "reset": Verb.RESET}
_FOR_TRAINING = "train as for_training=True"


def _named_sets(names: str, signature: str = "") -> Table:
    """Several data sets may be kept under one root."""
    return rows(Does.READ_FOLDER, names, f"root as path, {signature}", shares_root=True)


TENSORS = {
    **rows(Does.ARRAY, "squeeze"),
    **rows(Does.ARRAY, "reshape", reshapes=True),
    **rows(Does.STACK, "vstack"),
    **rows(Does.STACK, "stack", adds_axis=True),
    **statistics(Does.ARG_EXTREME, {Takes.HIGHEST: "argmax", Takes.LOWEST: "argmin"}),
    **rows(Does.ELEMENTWISE, "abs clamp exp log round sigmoid softmax sqrt square"),
    **rows(Does.ALLOCATE, "empty ones zeros"),
}

# Each is a function and a method.
_CUTS = {
    **rows(Does.GATHER, "index_select", "data, axis, index as indices"),
    **rows(Does.SPLIT_AT_POSITIONS, "chunk tensor_split", "data, chunks as sections"),
    **rows(
        Does.SPLIT_AT_POSITIONS,
        "split",
        "tensor as data, split_size|split_size_or_sections as sections",
        by_sizes=True,
    ),
    **rows(Does.SKIP, "narrow", "data, axis, start as count, length"),
}

_FUNCTIONS = {
    **TENSORS,
    **_CUTS,
    **rows(Kind.NETWORK, "GRU LSTM Linear RNN Sequential"),
    **rows(Kind.NETWORK, "Conv1d Conv2d Conv3d Embedding", needs_import=True),
    **rows(Kind.NETWORK, "Module create_model", needs_import=True),
    **rows(Does.IDENTITY, "DataParallel DistributedDataParallel compile"),
    **rows(Does.IDENTITY, "AveragedModel ModelEma ModelEmaV2 ModelEmaV3 convert_sync_batchnorm"),
    **rows(Does.IDENTITY, "FullyShardedDataParallel quantize_dynamic", needs_import=True),
    **rows(Does.LIST, "ModuleList"),
    **rows(Does.BACKPROPAGATE, "backward"),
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
    **rows(Kind.LOSS, "AverageMeter", verbs=_GATHERS, mean_attribute="avg", needs_import=True),
    **rows(Does.LOAD_OBJECT, "load", "f as path"),
    **rows(Kind.STOPPER, "ReduceLROnPlateau", verbs={"step": Verb.TELL}, needs_import=True),
    **rows(Does.SAVE, "save", "saved, f as path"),
    **rows(
        Does.ARRAY,
        "DoubleTensor FloatTensor LongTensor Tensor Variable as_tensor from_numpy tensor unsqueeze",
        library="torch",
    ),
    **rows(Does.LABELLED, "TensorDataset"),
    **rows(Does.BATCHES, "DataLoader", "data, _, _, sampler, batch_sampler"),
    **rows(Does.SUBSET, "Subset", **_SUBSET),
    **rows(Does.IDENTITY, "BatchSampler SubsetRandomSampler", "indices|sampler as data"),
    # They count rows from zero, whichever data set they were built from.
    **rows(
        Kind.STATELESS, "DistributedSampler RandomSampler SequentialSampler WeightedRandomSampler"
    ),
    **rows(Does.RANDOM_SUBSETS, "random_split", **_SUBSET),
    **rows(Kind.STATELESS, "Generator", verbs={"manual_seed": Verb.SEED}, needs_import=True),
    **rows(Does.PERMUTATION, "randperm"),
    **rows(Does.POSITIONS, "arange"),
    **rows(Does.SYNTHESISE, "linspace"),
    **rows(Does.RANDOM_NUMBERS, "rand randn"),
    **rows(Does.RANDOM_NUMBERS, "randint", integers=True),
    **rows(Does.CONCATENATE, "cat concat concatenate"),
    **rows(Does.CONCATENATE, "ChainDataset ConcatDataset", "datasets as parts"),
    **statistics(Does.STATISTIC, {Takes.HIGHEST: "amax max", Takes.LOWEST: "amin min"}),
    **statistics(Does.STATISTIC, {Takes.AVERAGE: "mean median nanmean nanmedian"}),
    **rows(Does.STATISTIC, "aminmax std std_mean var var_mean"),
    **rows(Does.TOTAL, "sum", takes=Takes.SUM),
    **rows(Does.QUANTILE, "nanquantile quantile", takes=Takes.QUANTILE),
    **rows(Does.RESCALE_ROWS, "normalize", "data, _, axis=1"),
    **_named_sets("CIFAR10 CIFAR100 FashionMNIST KMNIST Kitti MNIST USPS", _FOR_TRAINING),
    **_named_sets("HMDB51 UCF101", f"*, {_FOR_TRAINING}"),
    **_named_sets("EMNIST", f"split as portion, *, {_FOR_TRAINING}"),
    **_named_sets(
        """CLEVRClassification CelebA Cityscapes Country211 DTD FER2013 Flowers102 Food101 GTSRB
        ImageNet Imagenette PCAM RenderedSST2 STL10 SVHN StanfordCars WIDERFace""",
        "split as portion='train'",
    ),
    **_named_sets("VOCDetection VOCSegmentation", "year as name, image_set as portion='train'"),
    **_named_sets("FGVCAircraft OxfordIIITPet Places365", "split as portion"),
    **_named_sets("Caltech101 Caltech256 EuroSAT SEMEION SUN397"),
    **rows(
        Does.READ_FOLDER,
        "create_dataset",
        "_, root as path, split as portion='validation'",
        needs_import=True,
    ),
    **rows(Does.READ_ITEM, "read_image", needs_import=True),
    **rows(Does.READ_FOLDER, "DatasetFolder ImageFolder", "root as path"),
}

TORCH = Framework(
    "torch torchvision timm",
    _FUNCTIONS,
    keywords="input|inputs|input_ids|dataset as data, tensors as parts, dim|dimension as axis",
    modules={
        "torchvision.models.": rows(Kind.NETWORK, "*"),
        "torch.jit.": rows(Does.IDENTITY, "script trace"),
    },
    aliases={"nn": "torch.nn"},
    methods={
        **rows(Does.SAME, "clone contiguous cpu cuda detach double float long to type view"),
        **rows(Does.SAME, "expand_as type_as view_as"),
        **rows(Does.ARRAY, "numpy unsqueeze"),
        **rows(Does.TRANSPOSE, "permute"),
        **rows(Does.WINDOWS, "unfold", "data, axis, width, step"),
        **rows(Does.BACKPROPAGATE, "backward"),
        **statistics(Does.STATISTIC, {Takes.HIGHEST: "amax", Takes.LOWEST: "amin"}),
    },
    own_methods=_CUTS,
    verbs={
        Verb.LOAD: "load_state_dict",
        Verb.COPY_WEIGHTS: "state_dict",
        Verb.RESET: "apply children modules named_children named_modules reset_parameters",
        Verb.GIVE_WEIGHTS: "named_parameters parameters",
        Verb.RETURN_SELF: "bfloat16 cpu cuda double float half requires_grad_ to",
        Verb.TO_TRAINING: "train",
        Verb.TO_INFERENCE: "eval",
    },
    network_methods="eval load_state_dict parameters train zero_grad",
    whole_attributes=_SUBSET["whole_attribute"],
    attributes={
        Attribute.METADATA: "device",
        Attribute.ACCESSOR: "dataset",
        Attribute.GRADIENT: "grad",
        Attribute.SAMPLES: "imgs samples targets tensors",
        Attribute.WEIGHTS: "weight",
        Attribute.WRAPPED: "ema module",
    },
    used_unimported=True,
)
APEX = Framework(
    "apex",
    rows(Does.IDENTITY, "DistributedDataParallel convert_syncbn_model")
    | rows(Does.IDENTITY, "initialize", variadic=True)
    | rows(Does.IDENTITY, "scale_loss"),
    may_be_own=True,
)
# A function of theirs with no row may drop rows, as unseen code may.
_LOADERS = rows(
    Does.BATCHES,
    "DataListLoader DataLoader DenseDataLoader",
    "dataset as data, *, sampler, batch_sampler",
)
TABNET = Framework(
    "pytorch_tabnet",
    rows(Kind.MODEL, "TabNetClassifier TabNetMultiTaskClassifier TabNetRegressor"),
    keeps_best=True,
)
PADDLE = Framework("paddle", _LOADERS, may_be_own=True)
MONAI = Framework(
    "monai",
    _LOADERS | rows(Kind.LOSS, "DiceMetric MeanIoU ROCAUCMetric", verbs=_GATHERS),
    may_be_own=True,
)
GEOMETRIC = Framework(
    "torch_geometric",
    _LOADERS
    | rows(
        Kind.NETWORK,
        """ChebConv GAT GATConv GATv2Conv GCN GCNConv GIN GINConv GraphConv GraphSAGE RGCNConv
        SAGEConv SGConv TransformerConv""",
    )
    | rows(Does.BATCHES, "HGTLoader NeighborLoader", "data, _, input_nodes as sampler")
    | _named_sets("CoMA FAUST GeometricShapes MNISTSuperpixels", _FOR_TRAINING)
    | _named_sets("ModelNet", f"name, {_FOR_TRAINING}")
    | _named_sets("ShapeNet", "categories as name, _, split as portion")
    | _named_sets("UPFD", "name, _, split as portion='train'")
    | _named_sets("LRGBDataset GNNBenchmarkDataset", "name, split as portion='train'")
    | _named_sets("AQSOL FB15k_237 PCQM4Mv2 PPI", "split as portion='train'")
    | _named_sets("ZINC", "_, split as portion='train'"),
    may_be_own=True,
)
DGL = Framework(
    "dgl",
    {
        **rows(Does.BATCHES, "GraphDataLoader", "dataset as data, *, sampler, batch_sampler"),
        **rows(Does.BATCHES, "DataLoader", "graph as data, indices as sampler"),
        **rows(Does.SUBSET, "Subset", "dataset as data", **_SUBSET),
        **rows(
            Does.READ_FOLDER,
            "CLUSTERDataset PATTERNDataset PPIDataset SSTDataset ZINCDataset",
            "mode as portion='train', *, raw_dir as path",
            shares_root=True,
        ),
    },
    attributes={Attribute.TABLE_ACCESSOR: "ndata"},
    may_be_own=True,
)
