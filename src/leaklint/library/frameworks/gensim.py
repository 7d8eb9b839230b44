"""gensim. Its models are fitted when they are constructed."""

from leaklint.library.api import Attribute, Framework, Kind, Verb, rows

GENSIM = Framework(
    "gensim",
    rows(
        Kind.TRANSFORMER,
        "Dictionary Doc2Vec FastText LdaModel LdaMulticore LsiModel Phrases TfidfModel Word2Vec",
        "sentences|documents|corpus as features",
    ),
    verbs={Verb.FIT: "build_vocab", Verb.TRANSFORM: "doc2bow infer_vector"},
    attributes={Attribute.PARTS: "docvecs dv wv"},
)
