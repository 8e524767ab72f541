# Everything that builds and tests xmlmap with Parquet, Python and Spark. See docs/install.md.
name: xmlmap
channels: [conda-forge, nodefaults]
dependencies:
  # Tools
  - gxx_linux-64=14
  - cmake
  - ninja
  - pkg-config
  # Libraries
  - cli11
  - fast_float
  - fmt
  - howardhinnant_date
  - isa-l
  - libarchive
  - libboost-headers
  - libhwy
  - libiconv
  - libparquet
  - libpq
  - libsqlite
  - libutf8proc
  - libxml2-devel
  - mariadb-connector-c
  - nlohmann_json
  - re2
  - simdjson
  - yaml-cpp
  # Python
  - python=3.12
  - nanobind
  - pip
  - pyarrow
  - scikit-build-core
  # Spark
  - openjdk=21
  - pyspark>=4.1
  # Tests and benchmarks
  - jsonschema
  - lxml
  - mypy
  - pandas<3
  - polars
  - pytest
  - python-duckdb
  - pyyaml
  - ruff
