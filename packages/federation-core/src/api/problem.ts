export interface Problem {
  reason: string;
  message: string;
}

export const longestMessage = 1024;
