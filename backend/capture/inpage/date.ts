// The fixed date: every way of asking for the present gives `epoch` plus the virtual clock.

import { type Method, type Realm, wrap, wrapAccessor } from "./native";

interface Zoned {
  toPlainDateTime(): unknown;
  toPlainDate(): unknown;
  toPlainTime(): unknown;
}
interface Temporal {
  Now: { timeZoneId(): string };
  Instant: { fromEpochMilliseconds(ms: number): { toZonedDateTimeISO(zone: string): Zoned } };
}

export function installDate(realm: Realm, present: () => number): void {
  const RealDate = realm.Date;
  RealDate.now = present;
  realm.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    construct: (target, args, subclass) => Reflect.construct(target, args.length ? args : [present()], subclass),
    apply: () => new RealDate(present()).toString(),
  });

  const format = realm.Intl.DateTimeFormat.prototype;
  wrapAccessor(format, "format", "get", (original: Method) => {
    return function (this: Intl.DateTimeFormat) {
      const bound = original.call(this);
      return (date: unknown = present()) => bound(date);
    };
  });
  wrap(format, "formatToParts", (call, _, args) => {
    args[0] ??= present();
    return call();
  });

  const temporal = (realm as { Temporal?: Temporal }).Temporal;
  if (!temporal) return;
  const instant = () => temporal.Instant.fromEpochMilliseconds(present());
  const zoned = (zone = temporal.Now.timeZoneId()) => instant().toZonedDateTimeISO(zone);
  Object.assign(temporal.Now, {
    instant,
    zonedDateTimeISO: zoned,
    plainDateTimeISO: (zone?: string) => zoned(zone).toPlainDateTime(),
    plainDateISO: (zone?: string) => zoned(zone).toPlainDate(),
    plainTimeISO: (zone?: string) => zoned(zone).toPlainTime(),
  });
}

/** The browser holds a cookie's expiry against the real date, so it is restated as a lifetime. */
export function keepCookieLifetimes(realm: Realm, present: () => number): void {
  wrapAccessor(realm.Document.prototype, "cookie", "set", (original) => {
    return function (this: Document, cookie: string) {
      const expiry = Date.parse(/;\s*expires=([^;]+)/i.exec(cookie)?.[1] ?? "");
      const restate = !Number.isNaN(expiry) && !/;\s*max-age=/i.test(cookie);
      original.call(this, restate ? `${cookie}; max-age=${Math.round((expiry - present()) / 1000)}` : cookie);
    };
  });
}
