site_name: baserate
site_description: How to evaluate a classifier on imbalanced data, where positives are rare.
site_url: !ENV [SITE_URL, ""]
use_directory_urls: false

nav:
  - Home: index.md
  - ROC-AUC vs PR-AUC: roc-auc-vs-pr-auc.md
  - The lesson:
      - 1. Confusion matrix, precision and recall: lesson/rates.md
      - 2. ROC-AUC and PR-AUC explained: lesson/areas.md
      - 3. How class imbalance affects ROC-AUC and precision: lesson/prevalence.md
      - 4. When easy negatives inflate ROC-AUC: lesson/negatives.md
      - 5. Choosing a classification threshold: lesson/costs.md
      - 6. Evaluating multi-stage systems: lesson/stages.md
      - 7. Which metrics to report: lesson/reporting.md
  - Try it:
      - ROC and PR explorer: explorer.md
      - Precision (PPV) calculator: calculator.md
      - Your own scores: your-scores.md
  - More: # sections at this depth fold, so the lesson stays in view
      - Going deeper:
          - Average precision vs PR-AUC: deeper/pr-area.md
          - When ROC-AUC and PR-AUC disagree: deeper/disagreement.md
          - Confidence intervals and sample size: deeper/uncertainty.md
          - Calibration, class weights and oversampling: deeper/probabilities.md
          - Undersampling and balanced test sets: deeper/sampling.md
          - SMOTE and cross-validation: deeper/cross-validation.md
          - F1 vs MCC vs balanced accuracy: deeper/f1-mcc.md
          - Macro, micro and weighted averages: deeper/multiclass.md
          - AI detectors and guardrails: deeper/detectors.md
          - Sensitivity, specificity and PPV in screening: deeper/screening.md
          - Drift, late labels and time-based splits: deeper/time.md
          - "Case study: cancelled flights": deeper/flights.md
      - For teachers:
          - Teach it in one class: teaching/index.md
          - Slides: teaching/slides.md
          - Problem sheet: teaching/sheet.md
          - Key: teaching/key.md
      - Reference:
          - Formulas and other names: reference/formulas.md
          - Common questions: reference/questions.md
          - Reproduced results: reference/reproduced.md
          - Clinical checklist: reference/checklist.md
          - References: reference/references.md
          - How to cite: reference/cite.md
      - "Manual: get a report":
          - Evaluate your own classifier: manual/quick-start.md
          - Recipes: manual/recipes.md
          - Flags: manual/command.md
          - Verdicts and warnings: manual/verdict.md
          - Input files: manual/input.md
          - Large files and SQL: manual/large-data.md
          - Python API: manual/python.md
          - JSON output: manual/json.md
          - Statistical methods: manual/methods.md
      - "Manual: write a site":
          - Build a site from your data: manual/own-site.md
          - Writing pages: manual/pages.md
          - Drawing figures: manual/figures.md
          - Chart API: manual/charts.md
          - Editions and permanent links: manual/editions.md
          - Site commands: manual/site-commands.md
      - "Manual: work on the code":
          - Architecture: manual/architecture.md
          - Speed and memory: manual/speed.md

# The theme, the report's templates and the listed programs are no pages. The scenario `manual`
# makes two pages from their sources in docs/.
exclude_docs: |
  /theme/
  /report/
  /programs/
  /manual/methods.md
  /manual/speed.md

# The rest of the theme, the extensions and the checks on links are in publish/mkdocs/defaults.yml.
theme:
  name: material
  logo: assets/logo.svg
  favicon: assets/logo.svg

plugins:
  - search
  - baserate:
      scenarios: baserate.lesson
      published: [published/addresses.txt, published/numbers-1.2.0.json, published/numbers-2.0.0.json]
      synonyms: # for search
        - [ROC-AUC, AUROC, AUC-ROC, c-statistic, area under the ROC curve]
        - [PR-AUC, AUPRC, AUPR, AUC-PR, area under the precision-recall curve]
        - [average precision, AP]
        - [precision, PPV, positive predictive value]
        - [recall, sensitivity, TPR, true positive rate]
        - [specificity, TNR, true negative rate]
        - [false positive rate, FPR]
        - [false positive, false alarm, type I error, type 1 error]
        - [false negative, type II error, type 2 error]
        - [prevalence, base rate]
        - [imbalance, imbalanced, unbalanced, skewed]
        - [threshold, cutoff, cut-off, operating point]
        - [MCC, Matthews correlation coefficient]
        - [oversampling, upsampling]
        - [undersampling, downsampling]
        - [cross-validation, CV, k-fold]
        - [confidence interval, CI]
        - [scikit-learn, sklearn]
        - ["0.5", one half]
        - [choose, pick, select, tune]
