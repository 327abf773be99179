from efviz.errors import EfvizError

__all__ = ["EfvizError"]
