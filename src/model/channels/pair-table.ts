/** A hash table from two integers to a positive one, several times faster to build and read than a Map. */
export class PairTable {
  private readonly slots: Int32Array; // [capacity, 3] first, second, value
  private readonly mask: number;

  constructor(maxEntries: number) {
    const capacity = 2 ** Math.ceil(Math.log2(1.25 * maxEntries + 2));
    this.slots = new Int32Array(3 * capacity);
    this.mask = capacity - 1;
  }

  /** 0 if the pair is absent. */
  get(first: number, second: number): number {
    return this.slots[this.find(first, second) + 2]!;
  }

  /** Stores `value` unless the pair has one. */
  add(first: number, second: number, value: number): void {
    const at = this.find(first, second);
    this.slots[at] = first;
    this.slots[at + 1] = second;
    this.slots[at + 2] ||= value;
  }

  private find(first: number, second: number): number {
    const { slots, mask } = this;
    const hash = Math.imul(Math.imul(first, 0x9e3779b1) ^ second, 0x85ebca6b);
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 1) & mask) {
      const at = 3 * slot;
      if (slots[at + 2] === 0 || (slots[at] === first && slots[at + 1] === second)) return at;
    }
  }
}
