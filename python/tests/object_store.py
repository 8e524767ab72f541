"""The store of scripts/with-servers, through pyarrow as the independent client."""

import os
import uuid

import pyarrow.fs


class Bucket:
    """A prefix of its own."""

    def __init__(self) -> None:
        self._path = f"tests/{uuid.uuid4().hex}"
        self._store = pyarrow.fs.S3FileSystem(
            endpoint_override=os.environ["XMLMAP_TEST_S3"],
            region="us-east-1",
            access_key="xmlmap-tests",
            secret_key=os.environ["XMLMAP_TEST_S3_SECRET"],
        )

    def at(self, key: str) -> str:
        return f"s3://{self._path}/{key}"

    def put(self, key: str, content: bytes) -> None:
        with self._store.open_output_stream(f"{self._path}/{key}", compression=None) as stream:
            stream.write(content)

    def get(self, key: str) -> bytes:
        with self._store.open_input_file(f"{self._path}/{key}") as file:
            return bytes(file.read())

    def names(self, folder: str) -> list[str]:
        listed = self._store.get_file_info(pyarrow.fs.FileSelector(f"{self._path}/{folder}"))
        return sorted(info.base_name for info in listed)
