/** Something that the person running the site can put right. Its message is shown alone, with no stack trace. */
export class SetupProblem extends Error {}
