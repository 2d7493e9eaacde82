site_name: lpmodels
strict: true
use_directory_urls: false # so that the pages open from disk
exclude_docs: "*.py"
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false # no font from the network
  features: [navigation.tabs, navigation.footer, content.code.copy]
extra_css: [style.css]
hooks: [docs/hooks.py]
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            extensions: [docs/hooks.py:SharedEntries]
            line_length: 80
            docstring_style: numpy
            docstring_section_style: list
            docstring_options: { warn_missing_types: false }
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            separate_signature: true
            merge_init_into_class: true
            inherited_members: true
            filters: ["!^_"]

nav:
  - Home: index.md
  - Tutorials:
      - tutorials/first-model.md
      - tutorials/research.md
      - tutorials/credit.md
      - tutorials/committee.md
  - How to:
      - Bring a table: guides/tables.md
      - Tune: guides/tuning.md
      - Restrict the rules: guides/restrictions.md
      - Edit a model: guides/edits.md
      - Make a scorecard: guides/scorecards.md
      - Weigh the criteria: guides/importance.md
      - Check a model: guides/trust.md
      - Report and plot: guides/reports.md
      - Deploy: guides/deployment.md
      - Choose a cut, and watch: guides/monitoring.md
      - Solve by name: guides/solvers.md
      - Export and read models: guides/model-files.md
      - Decompose a model: guides/decomposition.md
      - Generate columns: guides/column-generation.md
      - Route vehicles: guides/routing.md
      - Run a study: guides/studies.md
  - Models:
      - models/margin.md
      - models/regression.md
      - models/losses.md
      - models/outcomes.md
      - models/rule-sets.md
      - models/pricing.md
      - models/rules.md
      - models/choquistic.md
      - models/choquistic-orders.md
      - models/scores-and-pairs.md
      - models/ranks.md
      - models/utilities.md
      - models/capacity.md
  - Reference:
      - api/estimators.md
      - api/builders.md
      - api/solvers.md
      - api/tools.md
      - reference/command-line.md
      - reference/input.md
      - reference/formats.md
      - reference/solving.md
      - reference/study-results.md
      - reference/data.md
      - reference/limits.md
  - About:
      - about/performance.md
      - about/reproduction.md
      - about/library.md
      - about/architecture.md
