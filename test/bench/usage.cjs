// Preloaded into a measured process, which then ends its stderr with its peak memory and its CPU time.
process.on('exit', () => {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  const usage = { megabytes: Math.round((maxRSS * 1024) / 1e6), cpuSeconds: (userCPUTime + systemCPUTime) / 1e6 };
  process.stderr.write(`\n${JSON.stringify(usage)}`);
});
