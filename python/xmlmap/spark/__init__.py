"""The format "xmlmap" for Spark 4: `spark.dataSource.register(XmlmapDataSource)`. See docs/python.md."""

from pyspark.sql.datasource import DataSource
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from xmlmap.spark._reader import XmlReader
from xmlmap.spark._settings import Settings
from xmlmap.spark._writer import XmlWriter

__all__ = ["XmlmapDataSource"]


class XmlmapDataSource(DataSource):
    @classmethod
    def name(cls) -> str:
        return "xmlmap"

    def schema(self) -> StructType:
        return from_arrow_schema(XmlReader(Settings(self.options)).schema)

    def reader(self, schema: StructType) -> XmlReader:
        reader = XmlReader(Settings(self.options))
        if schema.simpleString() != from_arrow_schema(reader.schema).simpleString():
            raise ValueError("the mapping gives the schema: leave .schema() out, and select or cast after the load")
        return reader

    def writer(self, schema: StructType, overwrite: bool) -> XmlWriter:
        return XmlWriter(Settings(self.options), overwrite)
