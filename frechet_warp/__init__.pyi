from .core.checks import FrechetWarning as FrechetWarning
from .core.checks import reject as reject
from .regression.estimators import GlobalFrechet as GlobalFrechet
from .regression.estimators import LocalFrechet as LocalFrechet
from .spaces.base import Space as Space
from .spaces.correlation import Correlation as Correlation
from .spaces.covariance import Covariance as Covariance
from .spaces.curved import CurvedSpace as CurvedSpace
from .spaces.flat import Euclidean as Euclidean
from .spaces.flat import FlatSpace as FlatSpace
from .spaces.laplacian import Laplacian as Laplacian
from .spaces.laws import check_space as check_space
from .spaces.metric import MetricSpace as MetricSpace
from .spaces.sphere import Composition as Composition
from .spaces.sphere import Sphere as Sphere
from .spaces.wasserstein import Wasserstein as Wasserstein

__version__: str
from .warping.pairwise import PairwiseWarping as PairwiseWarping
from .warping.template import TemplateWarping as TemplateWarping
