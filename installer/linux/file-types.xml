<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-ensemble-workbench-project">
    <comment>Ensemble Workbench project</comment>
    <icon name="ensemble-workbench"/>
    <glob pattern="*.ewproject"/>
  </mime-type>
  <mime-type type="application/x-ensemble-workbench-model">
    <comment>Ensemble Workbench model</comment>
    <icon name="ensemble-workbench"/>
    <glob pattern="*.ewmodel"/>
  </mime-type>
  <mime-type type="text/x-arff">
    <comment>ARFF table</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.arff"/>
  </mime-type>
</mime-info>
