export interface BatchFailure<Failure> {
  failure: Failure;
  /** The index of the item that causes the failure, where the test knows it, as for a text conflict. */
  index?: number;
}

export interface BisectionOptions<Item, Failure> {
  /** Tests `items` together. Returns null if they pass. */
  test(items: Item[]): Promise<BatchFailure<Failure> | null>;
  /**
   * If given, items are tested on top of the accepted ones, so `accepted` passed as exactly that list, and an item that
   * depends on a rejected one is left out. Otherwise the halves of a failing group are tested apart, at the same time.
   */
  dependsOn?(item: Item, other: Item): boolean;
}

export interface BisectionResult<Item, Failure> {
  accepted: Item[];
  /** `after` lists the items that were accepted before it. */
  rejected: { item: Item; failure: Failure; after: Item[] }[];
}

/** Tests all `items` together, and halves a group that fails until the failure is one item's. */
export async function bisectItems<Item, Failure>(
  items: readonly Item[],
  { test, dependsOn }: BisectionOptions<Item, Failure>,
): Promise<BisectionResult<Item, Failure>> {
  const accepted: Item[] = [];
  const rejected: BisectionResult<Item, Failure>['rejected'] = [];

  /** Returns whether all of `group` was accepted. `knownFailure` is the result of testing exactly this group. */
  async function searchGroup(group: Item[], knownFailure?: BatchFailure<Failure>): Promise<boolean> {
    const prefix = dependsOn ? [...accepted] : [];
    const result = knownFailure ?? (await test([...prefix, ...group]));
    if (!result) return accepted.push(...group) > 0;
    const failingIndex = result.index === undefined ? undefined : result.index - prefix.length;
    if (group.length === 1 || failingIndex === 0) {
      rejected.push({ item: group[0] as Item, failure: result.failure, after: prefix });
      return false;
    }
    const middle = failingIndex ?? Math.ceil(group.length / 2);
    const [left, right] = [group.slice(0, middle), group.slice(middle)];
    if (!dependsOn) await Promise.all([searchGroup(left), searchGroup(right)]);
    else if (await searchGroup(left)) await searchGroup(right, result);
    return false;
  }

  // With `dependsOn` a search ends at its first rejection, and all that remains is tested together again.
  for (let pending = [...items]; pending.length > 0;) {
    const acceptedCount = accepted.length;
    if ((await searchGroup(pending)) || !dependsOn) break;
    const [rejectedItem, ...laterItems] = pending.slice(accepted.length - acceptedCount);
    const droppedItems = [rejectedItem as Item];
    pending = laterItems.filter(
      (item) => !(droppedItems.some((other) => dependsOn(item, other)) && droppedItems.push(item)),
    );
  }
  return { accepted, rejected };
}
