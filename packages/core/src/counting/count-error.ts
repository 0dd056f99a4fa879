/** Its message is the reason that the report gives, so it never holds a key or a service's own words. */
export class CountError extends Error {
  constructor(
    reason: string,
    /** Whether the service turned the request's content down, so that another form of it may pass. */
    readonly isRefusal = false,
  ) {
    super(reason);
  }
}
