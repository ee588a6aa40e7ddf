/** The global that the loader calls in a `throw` statement, and the prelude defines. Only an Error has a trace. */
export const THROW_MARK = "__thrownAt";
