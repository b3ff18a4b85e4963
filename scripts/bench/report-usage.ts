// This is loaded into a measured process, and writes its figures to the file that BENCH_REPORT names.
import { writeFileSync } from 'node:fs';

const write = (figures: object): void => writeFileSync(process.env.BENCH_REPORT ?? '', JSON.stringify(figures));

process.on('exit', () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  write({ cpuMs: (userCPUTime + systemCPUTime) / 1000, megabytes: maxRSS / 1024 });
});

process.on('SIGUSR2', () => {
  globalThis.gc?.();
  write({ megabytes: process.memoryUsage().heapUsed / 2 ** 20 });
});
