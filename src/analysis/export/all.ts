// One module for both front ends to load on demand.
export { auditCsv, checkJson, recordedScoresCsv } from './audit';
export { exportData, exportRubric } from './data';
export { exportAttacks } from './promptfoo';
export { exportReport } from './report';
export { exportTraining } from './training';
