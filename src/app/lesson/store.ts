import { create } from 'zustand';

export const useLesson = create<{ isOpen: boolean }>(() => ({ isOpen: false }));

export const setLessonOpen = (isOpen: boolean): void => useLesson.setState({ isOpen });
