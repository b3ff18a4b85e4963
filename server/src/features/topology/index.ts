export { findingsInMesh } from './findings';
export { definingLines, nodeAtLine } from './lines';
export { unparsedPlaces } from './unparsed';
