from .exceptions import ModelWarning as ModelWarning

__version__: str
from .datasets.loading import load_dataset as load_dataset
from .tables.reading import read_table as read_table
from .choquet.capacity import Capacity as Capacity
from .choquet.estimator import ChoquisticClassifier as ChoquisticClassifier
from .choquet.model import choquistic_model as choquistic_model
from .choquet.scaler import CriteriaScaler as CriteriaScaler
