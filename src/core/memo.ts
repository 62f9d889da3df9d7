/** Remembers the values of the `size` most recently used keys. A promise that fails is forgotten. */
export function recent<Value>(size: number): (key: string, make: () => Promise<Value>) => Promise<Value> {
  const values = new Map<string, Promise<Value>>();
  return (key, make) => {
    const value = values.get(key) ?? make();
    values.delete(key);
    values.set(key, value);
    value.catch(() => values.delete(key));
    if (values.size > size) values.delete(values.keys().next().value as string);
    return value;
  };
}
