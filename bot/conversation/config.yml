# For a Rasa server (docs/rasa.md). Character n-grams serve both languages, and train in seconds.
recipe: default.v1
assistant_id: faultbot
language: zh
pipeline:
  - name: JiebaTokenizer
  - name: CountVectorsFeaturizer
    analyzer: char_wb
    min_ngram: 1
    max_ngram: 4
  - name: LogisticRegressionClassifier
policies:
  - name: RulePolicy
